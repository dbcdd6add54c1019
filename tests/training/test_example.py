"""examples/train_grpo.py and what it imports, with a tiny model. These need the train extra."""

import importlib
import json
import runpy
import sys
from pathlib import Path

import pytest

from spreadsheet_formula_env.cli import main

pytest.importorskip("trl")
torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(autouse=True)
def examples_on_path(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)


@pytest.fixture
def sharing():
    return importlib.import_module("shared_prompts")


@pytest.fixture
def batch(model):
    """Two prompts, one of them padded, each twice, with answers of three tokens."""
    tokens = torch.cat([torch.randint(200, (2, 12))[[0, 1, 1, 0]], torch.randint(200, (4, 3))], dim=1)
    mask = torch.ones_like(tokens)
    mask[1:3, :4] = 0
    return tokens, mask


def test_sharing_reads_each_beginning_once_and_changes_no_score_or_gradient(model, sharing, batch):
    tokens, mask = batch
    tokens[:, 12:] = torch.tensor([[1, 2, 3], [1, 2, 3], [4, 2, 3], [1, 2, 5]])
    mask[2, -1] = 0
    labels = tokens.masked_fill((torch.arange(15) < 12) | (mask == 0), -100)
    importlib.import_module("trl.trainer.utils").add_fused_lm_head(model, outputs=("log_probs", "entropy"))

    def run():
        model.zero_grad()
        output = model(input_ids=tokens, attention_mask=mask, labels=labels, fused_lm_head=True)
        scores = output.log_probs[:, -3:], output.entropy[:, -3:]
        (scores[0] * torch.arange(4)[:, None]).sum().backward()
        return [*scores, *(weight.grad.clone() for weight in model.parameters())]

    plain, shapes = run(), []
    sharing.share_prompts(model)
    model.model.embed_tokens.register_forward_hook(lambda _, inputs, __: shapes.append(inputs[0].shape))
    torch.testing.assert_close(run(), plain, atol=1e-4, rtol=1e-4)
    assert shapes == [(1, 7), (1, 11), (1, 9)]


def test_sharing_prompts_changes_no_greedy_answer(model, sharing, batch):
    prompts = {"input_ids": batch[0][:, :12], "attention_mask": batch[1][:, :12]}

    def answers(end):
        config = transformers.GenerationConfig(max_new_tokens=6, eos_token_id=end, pad_token_id=255)
        return model.generate(**prompts, generation_config=config)[:, 12:].tolist()

    end = answers(256)[0][2]
    plain = answers(end)
    assert plain[0][-1] == 255 != plain[1][-1]
    sharing.share_prompts(model)
    assert answers(end) == plain


def test_shared_prompts_are_sampled_at_the_temperature(model, sharing, batch):
    prompt = batch[0][:1, :12]
    chances = (model(prompt).logits[0, -1] / 0.5).softmax(0)
    sharing.share_prompts(model)
    config = transformers.GenerationConfig(
        do_sample=True, temperature=0.5, max_new_tokens=1, eos_token_id=256, pad_token_id=257
    )
    prompts = prompt.expand(2000, -1)
    drawn = model.generate(prompts, torch.ones_like(prompts), generation_config=config)[:, -1]
    torch.testing.assert_close(drawn.bincount(minlength=len(chances)) / 2000, chances, atol=0.04, rtol=0)


@pytest.mark.parametrize("advantages", [[0.25, 0.25, -0.5, 0.0], [0.5, 0.5, -0.25, 1.0], [0.0] * 4])
def test_the_thrifty_trainer_changes_no_gradient(model, tokenizer, sharing, batch, tmp_path, advantages):
    trl = importlib.import_module("trl")
    tokens, mask = (part[[1, 1, 2, 0]] for part in batch)
    mask[:3, -1] = 0
    inputs = {"advantages": torch.tensor(advantages), "num_items_in_batch": mask[:, 12:].sum()}
    for name, columns in {"prompt": slice(12), "completion": slice(12, None)}.items():
        inputs |= {f"{name}_ids": tokens[:, columns], f"{name}_mask": mask[:, columns]}
    config = trl.GRPOConfig(str(tmp_path), use_cpu=True, bf16=False, gradient_checkpointing=False)
    tasks = importlib.import_module("datasets").Dataset.from_dict({"prompt": ["?"]})
    trainer = sharing.ThriftyTrainer(model, lambda **_: [], config, tasks, processing_class=tokenizer)
    trainer.current_gradient_accumulation_steps = 1

    def gradients(loss):
        loss.backward()
        found = [loss.detach(), *(weight.grad.clone() for weight in model.parameters())]
        model.zero_grad()
        return found

    plain = gradients(trl.GRPOTrainer.compute_loss(trainer, model, inputs))
    sharing.share_prompts(model)
    rows = []
    model.register_forward_hook(lambda _, __, output: rows.append(len(output.log_probs)))
    torch.testing.assert_close(gradients(trainer.compute_loss(model, inputs)), plain, atol=1e-4, rtol=1e-4)
    assert sum(rows) == max(1, sum(map(bool, advantages)))


@pytest.fixture
def train(model, tokenizer, tmp_path, monkeypatch, capsys):
    model.save_pretrained(tmp_path / "model")
    tokenizer.save_pretrained(tmp_path / "model")

    def run(flags):
        small = "--cpu --eval-tasks 2 --eval-every 1 --max-new-tokens 3 --max-prompt-tokens 1200"
        small += " --prompts-per-step 1 --warm-start 0"
        paths = ["--model", str(tmp_path / "model"), "--out", str(tmp_path / "out")]
        monkeypatch.setattr(sys, "argv", ["train_grpo.py", *paths, *small.split(), *flags.split()])
        runpy.run_path(str(EXAMPLES / "train_grpo.py"), run_name="__main__")
        return capsys.readouterr().out

    return run


def test_the_example_warms_up_follows_the_curriculum_plots_and_resumes(train, tmp_path):
    first = train("--steps 1 --warm-start 2")
    assert "Untrained: solved 0 of 2" in first
    assert "Step 0: solved 0 of 2" in first
    assert all(
        f"curriculum/{name}" in first for name in ("level", "solve_rate", "no_variance", "partly_solved")
    )
    resumed = train("--steps 2 --warm-start 2")
    assert "Step 0" not in resumed
    assert "mean_token_accuracy" in first
    assert "mean_token_accuracy" not in resumed
    assert "Step 2: solved 0 of 2" in resumed
    assert (tmp_path / "out" / "solve_rate.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(SystemExit, match="other options"):
        train("--steps 3 --warm-start 2 --reward score")


def test_the_example_trains_on_a_task_file_without_the_curriculum(train, tmp_path):
    main(
        ["export", "--split", "train", "--level", "0", "--tasks", "20", "--out", str(tmp_path / "own.jsonl")]
    )
    printed = train(f"--steps 1 --warm-start 2 --task-file {tmp_path / 'own.jsonl'}")
    assert "Step 1: solved 0 of 2" in printed
    assert "curriculum/" not in printed


def test_the_example_names_an_unknown_family(train):
    with pytest.raises(SystemExit, match="no_such"):
        train("--family column_total no_such")


def test_runs_are_compared_on_the_same_tasks(tmp_path, monkeypatch, capsys):
    for run, ends in {"a": [1, 1, 1, 0], "b": [0, 0, 1, 0]}.items():
        (tmp_path / run / "held_out").mkdir(parents=True)
        for step, scores in {0: [1, 0, 0, 0], 9: [0] * 4, 10: ends}.items():
            blank = {"rung": "", "reply": ""}
            rows = [{"task_id": i, "level": i % 2, "score": s, **blank} for i, s in enumerate(scores)]
            (tmp_path / run / "held_out" / f"{step}.json").write_text(json.dumps(rows))
    (tmp_path / "a" / "checkpoint-10").mkdir()
    history = [{"curriculum/no_variance": 0.25, "curriculum/partly_solved": 0.5}] * 10 + [{"loss": 0}]
    (tmp_path / "a" / "checkpoint-10" / "trainer_state.json").write_text(json.dumps({"log_history": history}))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["held_out.py", "a", "b", "--plot", "both.png"])
    runpy.run_path(str(EXAMPLES / "held_out.py"), run_name="__main__")
    printed = capsys.readouterr().out
    assert "a at step 10 against step 0: +50.0%" in printed
    assert "b at step 10 against step 0: +0.0%" in printed
    assert "a at step 10 against b at step 10: +50.0%" in printed
    assert printed.count("training groups") == printed.count("75% with mixed rewards, 50% partly solved") == 1
    assert (tmp_path / "both.png").exists()
