"""What the API returns, in a real Jupyter kernel."""

import nbformat
from nbclient import NotebookClient

CELLS = {
    'se.prove("log(x) <= x - 1", "x > 0")': r"\log x \le x - 1",
    'se.prove("sqrt(x**2) == x")': "**Refuted** at $x = ",
    'se.explain("Integral(x**(a - 1)*exp(-x), (x, 0, oo)) == gamma(a)", "a > 0")': "gamma kernel",
    'se.verify("benford")': r"\log",
    'se.verify("benford")[0]': "Theorem",
    'se.derive("gamma-poisson")': r"\Gamma",
    'se.load_model("gamma-poisson")': r"\alpha_{0}",
    'se.evaluate("gamma-poisson", n=1, total=1, alpha0=1, beta0=1, rate=1)': "relative belief ratio",
    'se.combine("odds", [1, 4])': "$2.0",
    'se.value_of("exp(x)", x=2)': r"\approx 7.389",
    'se.formula("gamma-poisson.rb")': r"\Gamma",
    'se.audit("paper.tex")': "| proved | $",
}


def test_results_display_as_mathematics(tmp_path):
    (tmp_path / "paper.tex").write_text(r"We have \[ (a + b)^2 = a^2 + 2ab + b^2. \]")
    notebook = nbformat.v4.new_notebook(
        cells=list(map(nbformat.v4.new_code_cell, ["import symevidence as se", *CELLS]))
    )
    NotebookClient(notebook, timeout=200, resources={"metadata": {"path": tmp_path}}).execute()
    for cell in notebook.cells[1:]:
        (output,) = cell.outputs
        assert CELLS[cell.source] in output.data["text/markdown"] and "$" in output.data["text/markdown"], cell.source
