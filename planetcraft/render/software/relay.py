"""Hands the uniform block to full-screen passes as flat inputs."""

import re

from planetcraft.render.gl.uniforms import FIELDS


def relayed(vertex: str, fragment: str) -> tuple[str, str]:
    """Rewrite a full-screen pass so that the block's fields reach it as flat inputs.

    Mesa's software renderer checks the bounds of each uniform for every eight pixels, which makes
    one cost as much as eight multiplications. Flat inputs cost it nothing.
    """
    names = sorted(FIELDS.keys() & re.findall(r"(?:frame\.|PALETTE\()(\w+)", fragment))
    declarations = [FIELDS[name].declaration.replace(" ", " relayed_") for name in names]
    copies = " ".join(f"relayed_{name} = frame.{name};" for name in names)
    outputs, inputs = (
        " ".join(f"flat {way} {it};" for it in declarations) for way in ("out", "in")
    )
    fragment = fragment.replace("frame.name[", "relayed_##name[").replace("frame.", "relayed_")
    return (
        vertex.replace("} frame;", f"}} frame; {outputs}").replace(
            "main() {", f"main() {{ {copies}"
        ),
        fragment.replace("} frame;", f"}} frame; {inputs}"),
    )
