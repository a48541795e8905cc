import select
from typing import Any

import psycopg
from django.db.backends.postgresql import base

ANSWER_MILLISECONDS = 5000


class DatabaseWrapper(base.DatabaseWrapper):
    """It overrides only methods that Django has every backend supply."""

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        connection = super().get_new_connection(conn_params)
        if connection.info.parameter_status("server_encoding") != "UTF8":
            connection.close()
            raise psycopg.OperationalError("the database must be created with ENCODING 'UTF8'")
        return connection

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
