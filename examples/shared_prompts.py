"""Spare a CPU the work that a GRPO batch repeats. What the model learns stays the same, up to rounding.

A batch holds every prompt many times, and answers often begin alike. So the model reads it as a tree, laid
out in one sequence, in which a mask shows each branch only its own tokens.
"""

from functools import partial
from types import SimpleNamespace

import torch
from torch.nn.functional import pad
from transformers import DynamicCache
from trl import GRPOTrainer


def share_prompts(model):
    """Change a GRPOTrainer's causal model in place, so that it reads once what the rows of a batch share.

    It then serves only to generate and to score answers. Prompts must be padded on the left, gradient
    checkpointing must be off, and every layer must attend to the whole text.
    """
    model.forward, model.generate = partial(_score, model, model.forward), partial(_generate, model)


class _Tree:
    """Starts as the distinct prompts of a batch, which it reads, and grows by a token for each row."""

    def __init__(self, model, input_ids, attention_mask):
        prompts = input_ids.masked_fill(attention_mask == 0, -1)
        distinct, self.branch = prompts.unique(dim=0, return_inverse=True)
        caches = [DynamicCache() for _ in distinct]
        for tokens, cache in zip(distinct, caches, strict=True):  # One at a time, so that none is padded.
            model.get_decoder()(tokens[tokens >= 0][None], cache=cache, use_cache=True)
        self.cache = DynamicCache(
            (torch.cat([own.keys for own in layer], dim=2), torch.cat([own.values for own in layer], dim=2))
            for layer in zip(*(cache.layers for cache in caches), strict=True)
        )
        self.rows = torch.arange(len(prompts))
        self.visible = torch.arange(len(distinct))[:, None] == torch.repeat_interleave((distinct >= 0).sum(1))

    def keep(self, going):
        self.rows, self.branch = self.rows[going], self.branch[going]

    def grow(self, tokens):
        """Part the rows whose `tokens`, of one column or more, differ. Gives those of each new branch."""
        keys = torch.column_stack([self.branch, tokens[self.rows]])
        distinct, self.branch = keys.unique(dim=0, return_inverse=True)
        self.visible = torch.cat([self.visible[distinct[:, 0]], torch.eye(len(distinct), dtype=bool)], dim=1)
        return distinct[:, 1:]


def _laid_out(tokens, visible, cache):
    positions = visible.sum(1) - 1
    return {
        "input_ids": tokens[None],
        "attention_mask": visible[None, None],
        "position_ids": positions[None],
        "cache": cache,
    }


def _score(model, plain, input_ids, attention_mask, labels, **rest):
    """What TRL's fused head gives for the answers' tokens. A place in the tree is a token and the next."""
    scored = labels != -100
    start = int(scored.any(0).int().argmax())
    tree = _Tree(model, input_ids[:, : start - 1], attention_mask[:, : start - 1])
    places, pairs, masks = torch.zeros_like(labels), [], []
    for column in range(start, start + int(scored.sum(1).max())):
        tree.keep(scored[tree.rows, column])
        before = sum(map(len, pairs))
        pairs.append(tree.grow(input_ids[:, column - 1 : column + 1]))
        masks.append(tree.visible)
        places[tree.rows, column] = before + tree.branch
    tokens, following = torch.cat(pairs).T
    visible = torch.cat([pad(mask, (0, tree.visible.shape[1] - mask.shape[1])) for mask in masks])
    output = plain(**_laid_out(tokens, visible, tree.cache), shift_labels=following[None], **rest)
    return SimpleNamespace(
        log_probs=output.log_probs[0, places] * scored, entropy=output.entropy[0, places] * scored
    )


@torch.no_grad()
def _generate(model, input_ids, attention_mask, generation_config):
    """Greedy, or sampled at a temperature."""
    tree = _Tree(model, input_ids[:, :-1], attention_mask[:, :-1])
    ends = torch.tensor(generation_config.eos_token_id)
    text = pad(input_ids, (0, generation_config.max_new_tokens), value=generation_config.pad_token_id)
    for column in range(input_ids.shape[1], text.shape[1]):
        latest = tree.grow(text[:, column - 1])[:, 0]
        read = model.get_decoder()(**_laid_out(latest, tree.visible, tree.cache))
        logits = model.lm_head(read.last_hidden_state[0]).float()
        text[tree.rows, column] = tokens = _choose(logits, tree.branch, generation_config)
        tree.keep(~torch.isin(tokens, ends))
        if not len(tree.rows):
            break
    return text


def _choose(logits, branch, config):
    """A token for each answer, from the logits of its branch."""
    if not config.do_sample:
        return logits.argmax(1)[branch]
    # Each answer takes a draw of its own.
    draws = (logits / config.temperature).softmax(1).multinomial(len(branch), replacement=True)
    return draws[branch, torch.arange(len(branch))]


class ThriftyTrainer(GRPOTrainer):
    """Skips the answers with no advantage, and learns from a prompt at a time, which needs less memory.

    That needs `beta=0`, no gradient accumulation, and TRL's default loss, which is a sum over tokens. The
    entropy and the clip ratios that TRL logs are then those of the answers kept.
    """

    def compute_loss(self, model, inputs, *args, **kwargs):
        *others, last = _by_prompt(inputs)
        done = 0
        for part in others:
            loss = super().compute_loss(model, part, *args, **kwargs)
            self.accelerator.backward(loss)
            done += loss.detach()
        return done + super().compute_loss(model, last, *args, **kwargs)


def _by_prompt(batch):
    kept = batch["advantages"].abs() > 1e-6
    kept[0] |= not kept.any()  # A step needs a loss, if only one of zero.
    _, prompts = batch["prompt_ids"].unique(dim=0, return_inverse=True)
    for prompt in prompts[kept].unique():
        rows = kept & (prompts == prompt)
        yield {name: value[rows] if value.dim() else value for name, value in batch.items()}
