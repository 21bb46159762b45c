"""The one exception that users see."""


class HumdexError(Exception):
    """A failure whose cause the user can act on. `code` is stable; `message` names the cause."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message

    def as_json(self) -> dict[str, str]:
        return {"code": self.code, "message": self.message}
