"""Train a model to write formulas with GRPO, and plot its solve rate on held-out tasks as it learns.

    python examples/train_grpo.py          one GPU
    python examples/train_grpo.py --cpu    a 135M model, after a short warm start

A curriculum draws the tasks from every family, unless --difficulty, --family or --task-file names them.
Run the same command again to go on from the last checkpoint.
"""

import argparse
import json
from functools import partial
from pathlib import Path

import torch
from held_out import HeldOutCurve
from peft import LoraConfig, PeftModel, get_peft_model
from shared_prompts import ThriftyTrainer, share_prompts
from transformers import AutoModelForCausalLM, AutoTokenizer, set_seed
from transformers.trainer_utils import get_last_checkpoint
from transformers.utils import is_torch_bf16_gpu_available
from trl import GRPOConfig, GRPOTrainer, SFTConfig, SFTTrainer

from spreadsheet_formula_env.payment import REWARDS
from spreadsheet_formula_env.server.tasks import TaskError, find_task
from spreadsheet_formula_env.training import Curriculum, formula_reward, make_dataset
from spreadsheet_formula_env.training.trl_curriculum import CurriculumFeed

# Each option's default on a GPU and with --cpu, and what it is.
DEFAULTS = {
    "model": ("Qwen/Qwen2.5-1.5B-Instruct", "HuggingFaceTB/SmolLM2-135M-Instruct", "a name or a folder"),
    "warm_start": (0, 256, "solved tasks to imitate before GRPO"),
    "steps": (500, 150, "steps of GRPO"),
    "prompts_per_step": (8, 6, "tasks in a step"),
    "answers": (8, 32, "sampled for each task"),
    "temperature": (1.0, 1.15, "of the answers in training"),
    "learning_rate": (2e-5, 1.5e-4, "of GRPO, at the first step"),
    "max_prompt_tokens": (1536, 400, "a longer task is left out, never cut"),
    "max_new_tokens": (256, 24, "the longest answer in training"),
    "eval_tasks": (200, 400, "held-out tasks"),
    "eval_levels": (4, 2, "held-out and warm-start tasks come from this many levels, from 0 up"),
    "eval_every": (50, 75, "steps between checkpoints"),
}


def read_options():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--cpu", action="store_true", help="use no GPU, and defaults that a CPU can manage")
    parser.add_argument("--out", type=Path, default=Path(".runs/grpo"), help="default: %(default)s")
    parser.add_argument(
        "--reward", choices=REWARDS, default="gain", help="gain, the default, pays credit; score, the ladder"
    )
    parser.add_argument("--difficulty", choices=["easy", "medium", "hard"], help="train on these tasks only")
    parser.add_argument("--family", nargs="+", help="train on these families only")
    parser.add_argument("--task-file", type=Path, help="train on these tasks, and hold out a tenth of them")
    parser.add_argument(
        "--eval-split",
        choices=["validation", "test"],
        default="validation",
        help="the held-out tasks (default: %(default)s)",
    )
    parser.add_argument("--seed", type=int, default=0)
    for name, (gpu, cpu, meaning) in DEFAULTS.items():
        flag = "--" + name.replace("_", "-")
        parser.add_argument(flag, type=type(gpu), help=f"{meaning} (default: {gpu}; --cpu: {cpu})")
    on_cpu = parser.parse_args().cpu
    parser.set_defaults(**{name: cpu if on_cpu else gpu for name, (gpu, cpu, _) in DEFAULTS.items()})
    options = parser.parse_args()
    if not options.cpu and not torch.accelerator.is_available():
        parser.error("no GPU was found; --cpu runs a small model without one")
    return options


def names_tasks(options):
    return bool(options.difficulty or options.family or options.task_file)


def load_tasks(options, fits):
    """Tasks to imitate or, without the curriculum, to train on; and tasks to hold out."""
    if names_tasks(options):
        narrowing = {name: getattr(options, name) for name in ("difficulty", "family", "task_file")}
        size = max(1000, 4 * options.steps * options.prompts_per_step)
    else:
        narrowing, size = {"level": range(options.eval_levels)}, 0

    def draw(split, size=None):
        tasks = make_dataset(split, size, **narrowing).filter(fits)
        if len(tasks) < 2 * options.prompts_per_step:
            raise SystemExit(f"Only {len(tasks)} tasks of {split} fit in --max-prompt-tokens.")
        return tasks

    if options.task_file:
        train, held_out = draw("custom").train_test_split(test_size=0.1, seed=0).values()
    else:
        train, held_out = draw("train", max(size, 2 * options.warm_start, 200)), draw(options.eval_split)
    return train, held_out.take(min(options.eval_tasks, len(held_out)))


def checkpoint_to_resume(options):
    """The last checkpoint in --out, which must be of a run with the same options, bar its length."""
    options.out.mkdir(parents=True, exist_ok=True)
    saved = options.out / "options.json"
    given = {name: str(value) for name, value in vars(options).items() if name not in ("steps", "out")}
    checkpoint = get_last_checkpoint(options.out)
    begun = checkpoint or any((options.out / name).exists() for name in ("warm_start", "held_out/0.json"))
    if begun and not (saved.exists() and json.loads(saved.read_text()) == given):
        raise SystemExit(f"{options.out} holds a run with other options. Use another --out.")
    saved.write_text(json.dumps(given, indent=1))
    return checkpoint


def has_bfloat16(on_cpu):
    """Whether the hardware computes in bfloat16. Emulating it makes a CPU many times slower."""
    if on_cpu:
        return any(present for name, present in torch.cpu.get_capabilities().items() if "bf16" in name)
    return is_torch_bf16_gpu_available()


def common_settings(options):
    return {
        "output_dir": str(options.out),
        "use_cpu": options.cpu,
        "bf16": has_bfloat16(options.cpu),
        "gradient_checkpointing": not options.cpu,
        "seed": options.seed,
        "logging_steps": 1,
        "report_to": "none",
    }


def load_model(options, adapter=None):
    dtype = "bfloat16" if has_bfloat16(options.cpu) else "float32"
    model = AutoModelForCausalLM.from_pretrained(options.model, dtype=dtype)
    if adapter:
        return PeftModel.from_pretrained(model, adapter, is_trainable=True)
    return get_peft_model(
        model, LoraConfig(r=16, lora_alpha=32, target_modules="all-linear", task_type="CAUSAL_LM")
    )


def warm_start(options, tokenizer, tasks):
    """The folder of an adapter that has imitated the first few tasks' answers. It is trained only once."""

    def answered(row):
        reference = find_task(row["task_id"], options.task_file).reference
        return {"completion": [{"role": "assistant", "content": reference}]}

    folder = options.out / "warm_start"
    if not (folder / "adapter_model.safetensors").exists():
        config = SFTConfig(
            **common_settings(options),
            num_train_epochs=1,
            per_device_train_batch_size=1,  # So that no time goes on padding.
            gradient_accumulation_steps=2,
            learning_rate=1e-3 if options.cpu else 2e-4,
            max_length=None,
            save_strategy="no",
        )
        examples = tasks.take(min(options.warm_start, len(tasks))).map(answered)
        trainer = SFTTrainer(load_model(options), config, train_dataset=examples, processing_class=tokenizer)
        trainer.train()
        trainer.save_model(str(folder))
    return folder


def grpo_config(options):
    passes = 1 if options.cpu else options.prompts_per_step
    return GRPOConfig(
        **common_settings(options),
        max_steps=options.steps,
        learning_rate=options.learning_rate,
        num_generations=options.answers,
        per_device_train_batch_size=options.answers * options.prompts_per_step // passes,
        gradient_accumulation_steps=passes,
        max_completion_length=options.max_new_tokens,
        temperature=options.temperature,
        beta=0.0,
        save_steps=options.eval_every,
        save_total_limit=2,
    )


def main():
    def fits(row):
        tokens = tokenizer.apply_chat_template(row["prompt"], add_generation_prompt=True)["input_ids"]
        return len(tokens) <= options.max_prompt_tokens

    options = read_options()
    checkpoint = checkpoint_to_resume(options)
    set_seed(options.seed)
    tokenizer = AutoTokenizer.from_pretrained(options.model, padding_side="left")
    tasks, held_out = load_tasks(options, fits)
    curve = HeldOutCurve(held_out, tokenizer, options)
    adapter = warm_start(options, tokenizer, tasks) if options.warm_start else None
    reward, callbacks = partial(formula_reward, reward=options.reward), [curve]
    if not names_tasks(options):
        feed = CurriculumFeed(Curriculum(seed=options.seed), reward, keep=fits)
        tasks, reward, callbacks = feed.dataset, feed.reward, [feed, curve]
    trainer = (ThriftyTrainer if options.cpu else GRPOTrainer)(
        model=load_model(options, adapter),
        args=grpo_config(options),
        processing_class=tokenizer,
        reward_funcs=reward,
        train_dataset=tasks,
        callbacks=callbacks,
    )
    if options.cpu:
        share_prompts(trainer.model.get_base_model())
    trainer.train(resume_from_checkpoint=checkpoint)
    trainer.save_model(str(options.out / "adapter"))


if __name__ == "__main__":
    try:
        main()
    except TaskError as error:
        raise SystemExit(str(error)) from None
