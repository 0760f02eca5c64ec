"""A refusal that an author reads, so it is worded in both of the console's languages."""


class Objection(Exception):
    def __init__(self, status: int, english: str, russian: str) -> None:
        super().__init__(status, english, russian)  # so that it can cross from the worker process
        self.status, self.english, self.russian = status, english, russian
