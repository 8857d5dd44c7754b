"""This watches a generator's log. It imports little, since dev servers import it too."""

import logging


class ErrorWatch(logging.Handler):
    """This notices a logged error, since a generator may drop an unreadable page and succeed."""

    def __init__(self, logger: logging.Logger) -> None:
        super().__init__(logging.ERROR)
        self._logger = logger
        self._saw_error = False
        logger.addHandler(self)

    def emit(self, record: logging.LogRecord) -> None:
        self._saw_error = True

    def stop(self) -> bool:
        """Whether any error was logged."""
        self._logger.removeHandler(self)
        return self._saw_error
