"""Builds node trees from formulas."""

from typing import Any

import bpy

# A socket, a number or a vector.
Value = Any


class Tree:
    def __init__(self, tree: bpy.types.NodeTree) -> None:
        self.tree = tree

    def node(self, kind: str, inputs: dict[str | int, Value] | None = None, **settings: Any) -> bpy.types.Node:
        node = self.tree.nodes.new(kind)
        for setting, choice in settings.items():
            setattr(node, setting, choice)
        for name, value in (inputs or {}).items():
            if isinstance(value, bpy.types.NodeSocket):
                self.tree.links.new(value, node.inputs[name])
            else:
                node.inputs[name].default_value = value
        return node

    def output(self, kind: str, inputs: dict[str | int, Value] | None = None, **settings: Any) -> Value:
        """The first that the node has."""
        return next(socket for socket in self.node(kind, inputs, **settings).outputs if socket.enabled)

    def math(self, operation: str, *values: Value) -> Value:
        return self.output("ShaderNodeMath", dict(enumerate(values)), operation=operation)

    def vector(self, operation: str, *values: Value) -> Value:
        return self.output("ShaderNodeVectorMath", dict(enumerate(values)), operation=operation)

    def scaled(self, vector: Value, factor: Value) -> Value:
        return self.output("ShaderNodeVectorMath", {0: vector, "Scale": factor}, operation="SCALE")

    def product(self, first: Value, *others: Value) -> Value:
        for other in others:
            first = self.math("MULTIPLY", first, other)
        return first

    def minus(self, first: Value, second: Value) -> Value:
        return self.math("SUBTRACT", first, second)

    def mix(self, first: Value, second: Value, share: Value) -> Value:
        return self.math("MULTIPLY_ADD", self.minus(second, first), share, first)

    def mix_vectors(self, first: Value, second: Value, share: Value) -> Value:
        return self.vector("ADD", first, self.scaled(self.vector("SUBTRACT", second, first), share))

    def mix_shaders(self, first: Value, second: Value, share: Value) -> Value:
        return self.output("ShaderNodeMixShader", {0: share, 1: first, 2: second})

    def smoothstep(self, low: Value, high: Value, value: Value) -> Value:
        return self.output("ShaderNodeMapRange", {0: value, 1: low, 2: high}, interpolation_type="SMOOTHSTEP")

    def before(self, end: Value, span: float) -> Value:
        """The start of a span of melt, which is never under 0."""
        return self.math("MAXIMUM", self.minus(end, span), 0.0)

    def lay_out(self) -> None:
        """Puts each node in a column to the right of those that feed it. Nodes are made after their inputs."""
        columns: dict[str, int] = {}
        heights: dict[int, int] = {}
        for node in self.tree.nodes:
            feeders = [link.from_node.name for link in self.tree.links if link.to_node == node]
            column = 1 + max((columns[name] for name in feeders), default=0)
            columns[node.name] = column
            heights[column] = heights.get(column, 0) + 1
            node.location = (280 * column, -300 * heights[column])
