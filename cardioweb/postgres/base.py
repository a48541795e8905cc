import select
import time

import psycopg
from django.db.backends.postgresql import base

TRUSTED_SECONDS = 1
ANSWER_MILLISECONDS = 5000


class DatabaseWrapper(base.DatabaseWrapper):
    trusted_until = 0.0

    def init_connection_state(self) -> None:
        if self.connection.info.parameter_status("server_encoding") != "UTF8":
            self.close()
            raise psycopg.OperationalError("the database must be created with ENCODING 'UTF8'")
        super().init_connection_state()

    def close_if_health_check_failed(self) -> None:
        """Once a second at most. Django would ask before each request and job."""
        if self.health_check_done or time.monotonic() < self.trusted_until:
            self.health_check_done = True
        else:
            super().close_if_health_check_failed()
            self.trusted_until = time.monotonic() + TRUSTED_SECONDS

    def is_usable(self) -> bool:
        """Django's own would wait for ever on a server that has frozen, and so in time would every thread."""
        link, answer = self.connection.pgconn, select.poll()
        try:
            link.send_query(b"SELECT 1")
            answer.register(link.socket, select.POLLIN)
            results = list(iter(link.get_result, None)) if answer.poll(ANSWER_MILLISECONDS) else []
        except psycopg.Error:
            return False
        return [result.status for result in results] == [psycopg.pq.ExecStatus.TUPLES_OK]
