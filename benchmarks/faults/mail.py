"""A real SMTP server on loopback. It is slow, so that faults strike in the middle of an email."""

import asyncio
from dataclasses import dataclass
from email import message_from_bytes
from typing import Any, Self

from aiosmtpd.controller import Controller

from benchmarks.services import free_port


@dataclass
class Reminder:
    address: str
    message_id: str
    was_cut_off: bool = True  # its sender never said goodbye, so may not have heard that it was taken


class MailServer:
    def __init__(self, seconds_to_answer: float = 0.1) -> None:
        self.port, self.seconds_to_answer = free_port(), seconds_to_answer
        self.answer_to_address = "250 OK"
        self.reminders: list[Reminder] = []

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *error: object) -> None:
        self.kill()

    def start(self) -> None:
        self._controller = Controller(
            self, hostname="127.0.0.1", port=self.port, server_hostname="localhost", ready_timeout=30
        )
        self._controller.start()

    def kill(self) -> None:
        """It drops any conversation that is under way."""
        self._controller.stop(no_assert=True)

    async def handle_RCPT(self, server: Any, session: Any, envelope: Any, address: str, options: Any) -> str:
        if self.answer_to_address.startswith("250"):
            envelope.rcpt_tos.append(address)
        return self.answer_to_address

    async def handle_DATA(self, server: Any, session: Any, envelope: Any) -> str:
        message = message_from_bytes(envelope.content)
        if "List-Unsubscribe" in message:
            session.reminder = Reminder(message["To"], message["Message-ID"].strip())
            self.reminders.append(session.reminder)
            await asyncio.sleep(self.seconds_to_answer)
        return "250 OK"

    async def handle_QUIT(self, server: Any, session: Any, envelope: Any) -> str:
        if reminder := getattr(session, "reminder", None):
            reminder.was_cut_off = False
        return "221 Bye"
