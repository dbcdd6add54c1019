"""Spare a CPU the work that a GRPO batch repeats. What the model learns stays the same, up to rounding.

A batch holds every prompt many times, and here a prompt is far longer than its answer. Answers often agree
too. Without a GPU, TRL also projects each token of each prompt onto the vocabulary.
"""

from functools import partial, wraps

import torch
from torch.nn.functional import pad
from transformers import DynamicCache
from trl import GRPOTrainer


def share_prompts(model):
    """Change a causal model in place, so that it reads each distinct prompt of a batch once.

    Given labels, it then has outputs only for the positions that predict answers. Prompts must be padded on
    the left, gradient checkpointing must be off, and every layer must attend to the whole text.
    """
    plain = model.forward

    @wraps(plain)
    def forward(input_ids, attention_mask, labels, **rest):
        cut = int((labels != -100).any(0).int().argmax()) - 1
        layers, source = _read_prompts(model, input_ids[:, :cut], attention_mask[:, :cut])
        cache = DynamicCache(
            [
                torch.cat([pad(part, (0, 0, cut - part.shape[2], 0)) for part in parts])[source]
                for parts in layer
            ]
            for layer in layers
        )
        positions = (attention_mask.cumsum(1) - 1)[:, cut:]
        return plain(
            input_ids[:, cut:], attention_mask, positions, cache=cache, labels=labels[:, cut:], **rest
        )

    model.forward, model.generate = forward, partial(_generate, model)


def _read_prompts(model, input_ids, attention_mask):
    """Each layer's keys and values for each distinct prompt, and which of those prompts each row has."""
    distinct, source = input_ids.masked_fill(attention_mask == 0, -1).unique(dim=0, return_inverse=True)
    caches = [DynamicCache() for _ in distinct]
    for tokens, cache in zip(distinct, caches, strict=True):  # One at a time, so that none is padded.
        model.get_decoder()(tokens[tokens >= 0][None], cache=cache, use_cache=True)
    layers = zip(*(cache.layers for cache in caches), strict=True)
    return [([own.keys for own in layer], [own.values for own in layer]) for layer in layers], source


@torch.no_grad()
def _generate(model, input_ids, attention_mask, generation_config):
    """Greedy, or sampled at a temperature. Answers are read once for as long as they agree.

    All the prompts and answers lie in one sequence, in which a mask shows each answer only its own.
    """
    layers, branch = _read_prompts(model, input_ids[:, :-1], attention_mask[:, :-1])
    cache = DynamicCache([torch.cat(parts, dim=2) for parts in layer] for layer in layers)
    lengths = torch.tensor([keys.shape[2] for keys in layers[0][0]])
    visible = torch.arange(len(lengths))[:, None] == torch.repeat_interleave(lengths)
    ends = torch.tensor(generation_config.eos_token_id)
    answers = torch.full((len(branch), generation_config.max_new_tokens), generation_config.pad_token_id)
    rows, tokens = torch.arange(len(branch)), input_ids[:, -1]
    for column in answers.T:
        distinct, branch = torch.stack([branch, tokens], dim=1).unique(dim=0, return_inverse=True)
        parents, latest = distinct.T
        positions = visible[parents].sum(1)
        visible = torch.cat([visible[parents], torch.eye(len(parents), dtype=torch.bool)], dim=1)
        read = model.get_decoder()(latest[None], visible[None, None], positions[None], cache=cache)
        logits = model.lm_head(read.last_hidden_state[0]).float()
        column[rows] = tokens = _choose(logits, branch, generation_config)
        going = ~torch.isin(tokens, ends)
        rows, tokens, branch = rows[going], tokens[going], branch[going]
        if not len(rows):
            break
    return torch.cat([input_ids, answers], dim=1)


def _choose(logits, branch, config):
    """A token for each answer, from the logits of its branch."""
    if not config.do_sample:
        return logits.argmax(1)[branch]
    # Each answer takes a draw of its own.
    draws = (logits / config.temperature).softmax(1).multinomial(len(branch), replacement=True)
    return draws[branch, torch.arange(len(branch))]


class ThriftyTrainer(GRPOTrainer):
    """Learns once from answers that agree, skips those with no advantage, and takes a prompt at a time.

    That needs `beta=0`, no gradient accumulation, and TRL's default loss, which is a sum over tokens. The
    entropy and the clip ratios that TRL logs are then those of the answers kept.
    """

    def compute_loss(self, model, inputs, *args, **kwargs):
        *others, last = by_prompt(merged_answers(inputs))
        done = 0
        for part in others:  # Each part's gradient is taken at once, which frees its memory.
            loss = super().compute_loss(model, part, *args, **kwargs)
            self.accelerator.backward(loss)
            done += loss.detach()
        return done + super().compute_loss(model, last, *args, **kwargs)


def merged_answers(batch):
    tokens = torch.cat([batch["prompt_ids"], batch["completion_ids"]], dim=1)
    distinct, source = tokens.unique(dim=0, return_inverse=True)
    advantages = torch.zeros(len(distinct)).index_add(0, source, batch["advantages"])
    kept = advantages.abs() > 1e-6
    kept[0] |= not kept.any()  # A step needs a loss, if only one of zero.
    rows = [source.tolist().index(answer) for answer in kept.nonzero().flatten().tolist()]
    return _rows(batch, rows) | {"advantages": advantages[kept]}


def by_prompt(batch):
    """The answers to each prompt, with no more padding than they need."""
    distinct, source = batch["prompt_ids"].unique(dim=0, return_inverse=True)
    for prompt in range(len(distinct)):
        part = _rows(batch, source == prompt)
        asked, longest = (int(part[name].sum(1).max()) for name in ("prompt_mask", "completion_mask"))
        prompts = {name: part[name][:, -asked:] for name in ("prompt_ids", "prompt_mask")}
        yield (
            part | prompts | {name: part[name][:, :longest] for name in ("completion_ids", "completion_mask")}
        )


def _rows(batch, rows):
    return {name: value[rows] if value.dim() else value for name, value in batch.items()}
