"""Write the logs of two mock models with lm-evaluation-harness and with Inspect. Run it in an empty folder."""

import json
import os
import random
import subprocess
import sys
from pathlib import Path

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.model import ModelOutput
from inspect_ai.scorer import match
from inspect_ai.solver import solver

SUMS = [{"q": f"{n}+{n}", "choices": [str(2 * n), str(2 * n + 1)], "gold": 0} for n in range(1, 13)]
SOURCE = {
    "dataset_path": "json",
    "dataset_kwargs": {"data_files": {"test": "sums.jsonl"}},
    "test_split": "test",
    "doc_to_text": "{{q}}=",
}
TASKS = {
    "sums": {
        "output_type": "multiple_choice",
        "doc_to_choice": "choices",
        "doc_to_target": "gold",
        "metric_list": [{"metric": "acc"}, {"metric": "acc_norm"}, {"metric": "brier_score"}],
    },
    "sums_free": {
        "output_type": "generate_until",
        "doc_to_target": "{{'lol' if q|length > 3 else 'no'}}",  # The dummy model always says 'lol'.
        "metric_list": [{"metric": "exact_match", "aggregation": "mean", "higher_is_better": True}],
        "filter_list": [
            {"name": "strict", "filter": [{"function": "regex"}, {"function": "take_first"}]},
            {"name": "loose", "filter": [{"function": "take_first"}]},
        ],
    },
}


def harness():
    Path("sums.jsonl").write_text("".join(json.dumps(one) + "\n" for one in SUMS))
    Path("tasks").mkdir(exist_ok=True)
    for name, task in TASKS.items():
        Path(f"tasks/{name}.yaml").write_text(json.dumps({"task": name, **SOURCE, **task}))
    for seed, model in enumerate(["small", "large"], 1):
        flags = f"--model dummy --model_args model={model} --seed {seed} --tasks {','.join(TASKS)}"
        flags += " --include_path tasks --log_samples --output_path lm_eval"
        offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1"}
        subprocess.run([sys.executable, "-m", "lm_eval", *flags.split()], check=True, env=offline)


@solver
def guess():
    async def solve(state, generate):
        name = state.model.name
        right = random.Random(f"{name} {state.sample_id} {state.epoch}").random() < 0.4 + 0.4 * (
            name == "large"
        )
        state.output = ModelOutput.from_content(name, state.target.text if right else "none")
        state.completed = True
        return state

    return solve


def inspect():
    samples = [Sample(one["q"], target=one["choices"][0]) for one in SUMS[:4]]
    for model, form in [("small", "json"), ("large", "eval")]:
        task = Task(samples, guess(), scorer=match(), name="sums", epochs=2)
        eval(task, f"mockllm/{model}", log_dir="inspect", log_format=form, display="none", max_samples=1)


if __name__ == "__main__":
    inspect()
    harness()
