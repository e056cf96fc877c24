"""Writes the programs in this directory. It needs JAX."""
import jax
import jax.numpy as jnp
from jax import lax


def attention(x, wq, wk, wv, table, tokens):
    x = x + table[tokens]
    h = x * lax.rsqrt((x * x).mean(-1, keepdims=True) + 1e-5)
    q, k, v = [(h @ w).reshape(4, 2, 3).transpose(1, 0, 2) for w in (wq, wk, wv)]
    angle = jnp.arange(3.0) * 0.5 ** jnp.arange(4.0)[:, None]
    q = q * jnp.cos(angle) + jnp.concatenate([-q[..., 1:], q[..., :1]], -1) * jnp.sin(angle)
    scores = jnp.where(jnp.tril(jnp.ones((4, 4), bool)), jnp.einsum("htd,hsd->hts", q, k) / 3, -1e9)
    mixed = jnp.einsum("hts,hsd->thd", jax.nn.softmax(scores), v).reshape(4, 6)
    return jax.nn.gelu(mixed[:, :3]) * jnp.flip(mixed[:, 3:], 1), jnp.argmax(mixed, -1)


def convolutions(x, w, bias, grouped, spread):
    layout = ("NHWC", "HWIO", "NHWC")
    y = jax.nn.relu(lax.conv_general_dilated(x, w, (2, 1), "SAME", dimension_numbers=layout) + bias)
    pooled = lax.reduce_window(y, -jnp.inf, lax.max, (1, 2, 2, 1), (1, 1, 2, 1), "SAME")
    z = lax.conv_general_dilated(pooled, grouped, (1, 1), ((1, 1), (2, 0)), rhs_dilation=(1, 2), feature_group_count=2, dimension_numbers=layout)
    up = lax.conv_general_dilated(z.transpose(0, 3, 1, 2), spread, (1, 1), ((1, 0), (0, -1)), lhs_dilation=(2, 2))
    return jax.nn.log_softmax(jax.nn.sigmoid(z).mean((1, 2))), jnp.cumsum(up, 3)


def layouts(x, starts, rows):
    part = lax.dynamic_slice(x, (starts[0], starts[1]), (2, 3))
    return (lax.dynamic_update_slice(x, -part, (starts[1], starts[0])), lax.pad(x, 9.0, ((1, -1, 1), (-1, 2, 0))), x[1::2, ::3],
            jax.vmap(lambda row, i: row[i])(x, rows), x.min(0), jnp.prod(x, 1))


def scalars(x, n):
    u = (5 * abs(n)).astype(jnp.uint8)
    floats = [jnp.sign(x), jnp.floor(x), jnp.ceil(x), jnp.rint(3 * x), lax.round(x), lax.clamp(-0.5, x, 0.7), jnp.sqrt(abs(x)), jnp.cbrt(x),
              jnp.expm1(x), jnp.log1p(abs(x)), lax.atan2(x, x + 1), lax.rem(7 * x, 2.0), n.astype(jnp.float32), x.astype(jnp.float16)]
    integers = [lax.div(n, 5), lax.rem(n, -5), n << (n & 63), n >> (n & 63), lax.shift_right_logical(n, 3), ~n ^ 5 | 2, abs(n), jnp.sign(n),
                lax.population_count(n), lax.clz(n), jnp.maximum(u, 7), u > 100, u // 3, x < 0, jnp.isfinite(x), 9 * x,
                lax.fori_loop(0, n[0] & 3, lambda i, total: total * 3 + i, n)]
    return jnp.stack([f.astype(jnp.float32) for f in floats]), jnp.stack([i.astype(jnp.int32) for i in integers])


def f32(*shape):
    return jax.ShapeDtypeStruct(shape, jnp.float32)


def i32(*shape):
    return jax.ShapeDtypeStruct(shape, jnp.int32)


for function, arguments in {
    attention: (f32(4, 6), f32(6, 6), f32(6, 6), f32(6, 6), f32(20, 6), i32(4)),
    convolutions: (f32(2, 6, 5, 3), f32(3, 3, 3, 4), f32(4), f32(2, 2, 2, 6), f32(2, 6, 2, 2)),
    layouts: (f32(5, 7), i32(2), i32(5)),
    scalars: (f32(6), i32(6)),
}.items():
    with open(function.__name__ + ".mlir", "w") as file:
        file.write(jax.jit(function).lower(*arguments).as_text())
