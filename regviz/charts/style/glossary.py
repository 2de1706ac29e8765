"""What each symbol means, for tooltips."""

import re
from functools import lru_cache

from regviz.charts.style.markup import rich
from regviz.charts.style.notation import Notation
from regviz.charts.style.objective import error_definition
from regviz.charts.style.respelling import AS_WRITTEN
from regviz.charts.style.theme import EM
from regviz.language import later, tr

_MEANINGS = {
    r"∇": later("$−∇E_{in}$ points downhill: the direction in which $E_{in}$ falls fastest."),
    r"E_\{in\}": later("$E_{in}$ is the mean error on the training points: squared, or a classifier's loss."),
    r"E_\{aug\}": later("$E_{aug} = E_{in} + (λ/N)Ω(𝐰)$ is the augmented error, which the fit minimises."),
    r"E_\{out\}": later("$E_{out}$ is the expected error on fresh data, noise included."),
    r"E_\{test\}": later("$E_{test}$ is the mean error on the held-out rows."),
    r"E_\{cv\}": later("$E_{cv}$ is the error on points left out of the fit, averaged over all of them."),
    r"_\{LIN\}": later("$𝐰_{LIN}$ minimises $E_{in}$ alone. For the squared error that is ordinary least squares."),
    r"_\{REG\}": later("$𝐰_{REG}$ is the regularized solution."),
    r"d_\{eff\}": later("$d_{eff}$ is the effective number of weights that the fit uses."),
    r"d_\{VC\}": later("$d_{VC} = Q + 1$ counts all the weights, however small they are held."),
    r"Ω": later("$Ω(𝐰)$ is the penalty: how complex the weights are."),
    r"λ": later("$λ$ is the price of complexity. A larger $λ$ regularizes more."),
    r"\bC\b": later("$C$ is the budget: the fit must have $Ω(𝐰) ≤ C$. A smaller $C$ regularizes more."),
    r"σ": later("$σ^2$ is the variance of the noise added to $y$, or to the inputs of generated classes."),
    r"ρ": later("$ρ$ is the correlation of the two inputs. Near 1 they are twins, and either can stand in for both."),
    r"\bu\b": later("$u$ multiplies $x_2$, as a change of units would. Its weight in the target becomes $1/u$."),
    r"g_": later("$g_q$ is Gaussian bump number $q$, counted from the left."),
    r"γ": later("$γ_q$ is how much weight $q$ counts in the penalty. 0 leaves it free."),
    r"\bN\b": later("$N$ is the number of training points."),
    r"\bQ\b": later("$Q$ is the degree of the fitted polynomial, or the number of bumps. There are $Q + 1$ weights."),
    r"Q_f": later("$Q_f$ is the degree of the random target."),
    r"w_": later("$w_q$ is the weight of feature $q$, and $w_0$ is the intercept."),
    r"ℋ": later("$ℋ$ is a hypothesis set: all the curves that the fit may choose from."),
    r"L_q": later("$L_q$ is the Legendre polynomial of order $q$."),
    r"Z|𝐳": later("$Z$ has one row of features $𝐳$ for each point."),
    r"\bs(\b|_i)": later("$s$ is a singular value of $Z$: how firmly the data fix one direction of $𝐰$."),
    r"s_y": later("$s_y$ is the standard deviation of $y$. L1's $λ$ carries the unit of $y$, and L2's does not."),
    r"\br\b": later("$r$ is the share of L1 in the elastic net."),
    r"\bp\b": later("$p$ is the power in $Ω(𝐰) = Σ|w_q|^p$: 1 gives the diamond, 2 the circle and ∞ the square."),
    r"\bk\b": later("$k$ is the number of weights that a hard constraint allows."),
    r"\bf\b": later("$f$ is the target function that made the data."),
}
_STANDARD_ERROR = later(
    "A standard error (s.e.) is the uncertainty of $E_{cv}$. Errors that differ by less are about as good."
)
_TERMS = {
    later("hat matrix"): later(
        "The hat matrix turns the outputs $𝐲$ into the fitted values. Its trace is the sum of its diagonal."
    ),
    later("condition number"): later(
        "The condition number is the largest eigenvalue over the least. It is large when terms are alike."
    ),
    later("standard error"): _STANDARD_ERROR,
    later("+1 s.e."): _STANDARD_ERROR,
}


def explain(markup: str, notation: Notation, lead: str = "") -> str:
    """Return `meanings` as a rich-text tooltip."""
    return "".join(f"<p style='margin:2px'>{rich(line, notation, EM)}</p>" for line in meanings(markup, notation, lead))


@lru_cache(maxsize=512)
def _meanings_of_symbols(mathematics: str) -> tuple[str, ...]:
    return tuple(meaning for symbol, meaning in _MEANINGS.items() if re.search(symbol, mathematics))


def meanings(markup: str, notation: Notation, lead: str = "") -> list[str]:
    """Return lines of markup: `lead`, and then the meaning of each symbol and term in the markup."""
    objective, formulas = notation.objective, markup.split("$")[1::2]
    # A lecturer's own symbols may mean anything, unless they sit beside Lin's.
    mathematics = " ".join(each for each in formulas if not (notation.symbols and each.startswith(AS_WRITTEN)))
    lines = [lead] if lead else []
    if objective.error in mathematics and objective.error != "E_{in}":
        lines.append(f"${error_definition(notation)} = {objective.scaled('E_{in}')}$")
    lines += map(tr, _meanings_of_symbols(mathematics))
    lines += dict.fromkeys(tr(meaning) for term, meaning in _TERMS.items() if tr(term) in f"{markup} {lead}")
    return lines
