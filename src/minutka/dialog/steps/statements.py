"""What the plan tells the caller, kept so that it can be said again with nothing done again."""

from minutka.dialog.call import Call
from minutka.dialog.state import Statement


class Statements:
    def __init__(self, call: Call) -> None:
        self._call, self._walk = call, call.state.walk
        self.just_told = False
        """Whether the turn, so far, ends with a statement."""

    async def tell(self, text: str) -> None:
        await self._call.say(text)
        self.note(text)

    def note(self, text: str, move: int | None = None) -> None:
        """Keep words that have just been said."""
        state, walk = self._call.state, self._walk
        if walk.told_in != state.turn:
            walk.told, walk.told_in = [], state.turn
        if text:
            walk.told.append(Statement(text, walk.cursor if move is None else move, len(state.reply)))
            self.just_told = True

    def unhear(self, characters: int) -> bool:
        """Returns False if the turn's statements were all heard, and only what followed them was not."""
        walk = self._walk
        if walk.told_in != self._call.state.turn:
            return True
        walk.untold = [told for told in walk.told if told.end > characters] + walk.untold
        walk.told = [told for told in walk.told if told.end <= characters]
        return bool(walk.untold or not walk.told)

    def recall(self) -> None:
        """The caller asks for a repeat: of the last reply, or at the end of the plan, of its answer."""
        walk = self._walk
        if walk.told_in == self._call.state.turn - 1 or walk.awaiting == "more":
            walk.told, walk.untold = [], walk.told + walk.untold

    async def retell(self) -> None:
        state, untold = self._call.state, self._walk.untold
        for write in state.writes if untold else ():
            if not write.heard and write.turn == self._walk.told_in:
                write.turn = state.turn
        while untold:
            statement = untold[0]
            await self._call.say(statement.text)
            untold.remove(statement)
            self.note(statement.text, statement.move)
