"""The bases: each turns inputs into features, z = Φ(x)."""

from regviz.language import later

BASES = {"legendre": later("Legendre"), "monomial": later("Monomial")}
