"""Prints the program of issue.md: a transformer block with rotary positions and a gated feed-forward layer. It needs JAX."""
import jax
import jax.numpy as jnp
import numpy as np

TOKENS, WIDTH, HEADS, HIDDEN = 8, 16, 2, 12
HEAD = WIDTH // HEADS
random = np.random.default_rng(1)


def weights(*shape):
    return jnp.asarray(random.integers(-16, 17, shape) / 32, jnp.float32)


def norm(x):
    centred = x - x.mean(-1, keepdims=True)
    return centred * jax.lax.rsqrt((centred**2).mean(-1, keepdims=True) + 1e-5) * (1 + weights(WIDTH))


def rotary(t):
    angle = jnp.arange(TOKENS, dtype=jnp.float32)[:, None] * 0.01 ** (jnp.arange(HEAD, dtype=jnp.float32) / HEAD)
    turned = jnp.concatenate([-t[..., HEAD // 2:], t[..., :HEAD // 2]], -1)
    return t * jnp.cos(angle) + turned * jnp.sin(angle)


def block(x):
    h = norm(x)
    q, k, v = [(h @ weights(WIDTH, WIDTH)).reshape(TOKENS, HEADS, HEAD).transpose(1, 0, 2) for _ in range(3)]
    scores = jnp.einsum("htd,hsd->hts", rotary(q), rotary(k)) / HEAD**0.5
    scores = jnp.where(jnp.tril(jnp.ones((TOKENS, TOKENS), bool)), scores, -1e9)
    mixed = jnp.einsum("hts,hsd->htd", jax.nn.softmax(scores, -1), v)
    x = x + mixed.transpose(1, 0, 2).reshape(TOKENS, WIDTH) @ weights(WIDTH, WIDTH)
    both = norm(x) @ weights(WIDTH, 2 * HIDDEN)
    gated = jax.nn.gelu(both[:, :HIDDEN]) * jnp.flip(both[:, HIDDEN:], 1)
    return x + gated @ weights(HIDDEN, WIDTH)


print(jax.jit(block).lower(jax.ShapeDtypeStruct((TOKENS, WIDTH), jnp.float32)).as_text())
