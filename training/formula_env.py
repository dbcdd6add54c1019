"""Formula episodes with attempts and feedback, for TRL's `environment_factory`."""

import re
from typing import Any

from spreadsheet_formula_env.agent.keys import variable
from spreadsheet_formula_env.kinds import Feedback
from spreadsheet_formula_env.payment import Ledger, Reward
from spreadsheet_formula_env.training.replies import Conversation, text_of
from spreadsheet_formula_env.training.sessions import connect, reset_arguments

TOOL_REQUEST = "Submit it with the submit_formula tool, and use the feedback to try again if it is wrong."
_REPLY_REQUEST = re.compile(r"\s*Reply with only the formula[^\n]*\Z")


class FormulaToolEnv:
    """Plays on the server at `base_url`, or ENV_URL, or http://localhost:8000. `token` opens a private one.

    TRL offers every public method but `reset` and `get_reward` to the model as a tool.
    """

    def __init__(
        self,
        base_url: str | None = None,
        max_attempts: int = 3,
        *,
        reward: Reward = "gain",
        feedback: Feedback = "verdict",
        token: str | None = None,
    ) -> None:
        self._reward, self._max_attempts, self._feedback = Ledger(reward).reward, max_attempts, feedback
        self._session = connect(self, base_url or variable("ENV_URL") or "http://localhost:8000", token)
        self._paid: list[float] = []

    def reset(self, prompt: Conversation = "", **row: Any) -> str:
        """Start the episode that a dataset's row names. TRL adds the text returned to the row's prompt."""
        started = self._session.reset(
            max_attempts=self._max_attempts,
            reward=self._reward,
            feedback=self._feedback,
            **reset_arguments(row, "formula"),
        )
        self._paid = []
        task = _REPLY_REQUEST.sub("", started.observation.to_prompt())
        asked = prompt if isinstance(prompt, str) else text_of(prompt[-1])
        request = TOOL_REQUEST
        if self._feedback == "sheet":
            request += f" Use all {self._max_attempts} attempts: only the last one is graded."
        if task not in asked:
            return "\n\n" * bool(asked) + f"{task}\n{request}"
        if isinstance(prompt, list) and isinstance(prompt[-1]["content"], str):
            # A row of make_dataset asks for a bare formula. TRL reads the message only after this call.
            prompt[-1] = {**prompt[-1], "content": _REPLY_REQUEST.sub("", asked)}
        return f"\n{request}"

    def submit_formula(self, formula: str) -> str:
        """Submit a formula for the task, and get its score and feedback.

        Args:
            formula: An Excel formula, starting with =.
        """
        from spreadsheet_formula_env.models import SpreadsheetFormulaAction

        seen = self._session.step(SpreadsheetFormulaAction(formula=formula)).observation
        self._paid.append(seen.reward)
        verdict = f"Score: {seen.score:.2f}. " if self._feedback == "verdict" or seen.graded_task_id else ""
        return f"{verdict}{seen.feedback} Attempts left: {seen.attempts_left}."

    def get_reward(self) -> float:
        """What the attempts gained together or, with another `reward`, the best of them. 0 for no attempt."""
        return round(sum(self._paid, 0.0), 12) if self._reward == "gain" else max(self._paid, default=0.0)
