"""The prompts on a terminal."""

from rich.console import Console
from rich.panel import Panel
from rich.text import Text

from dbm_perception.recording.prompts import Prompt


class PromptScreen:
    """Rings at every change, as many actions take the driver's eyes off the screen."""

    def __init__(self, prompts: list[Prompt]) -> None:
        self._prompts = prompts
        self._console = Console(highlight=False)
        self._shown: tuple[Prompt, bool] | None = None

    def show(self, prompt: Prompt, elapsed: float) -> None:
        holding = elapsed >= prompt.start
        if (prompt, holding) == self._shown:
            return
        self._shown = prompt, holding
        self._console.bell()
        if holding:
            text = f"Recording {prompt.action} for {prompt.end - prompt.start:g} s: keep it up, and vary it a little."
            self._console.print(Text(text, "bold green"), soft_wrap=True)
        else:
            title = Text(f"{self._prompts.index(prompt) + 1} of {len(self._prompts)}: start now")
            self._console.print(Panel(Text(prompt.instruction, "bold", justify="center"), title=title, padding=1))

    def end(self) -> None:
        self._console.bell()
