"""A solution file, taken apart into its stub and its code.

In a checkout the learner works in `exercises/` itself, so the untouched stubs of
the shipped course are rebuilt from `solutions/`, which carries the same statements.
"""

import ast

PLACEHOLDER = "    raise NotImplementedError  # Replace this line with your answer.\n"
KEPT_IMPORTS = ("collections.abc", "typing", "mapreduce_fp")


def stub_of(solution: str, name: str) -> str:
    """The statement, the library and typing imports, and the signature of `name`."""
    lines = solution.splitlines(keepends=True)
    statement, *nodes = ast.parse(solution).body
    imports = [
        ("\n" if node.module == "mapreduce_fp" else "") + lines[node.lineno - 1]
        for node in nodes
        if isinstance(node, ast.ImportFrom) and node.module in KEPT_IMPORTS
    ]
    [function] = [n for n in nodes if isinstance(n, ast.FunctionDef) and n.name == name]
    signature = lines[function.lineno - 1 : function.body[0].lineno - 1]
    head = [*lines[: statement.end_lineno], "\n", "".join(imports).lstrip(), "\n\n"]
    return "".join([*head, *signature, PLACEHOLDER])


def code_of(solution: str) -> str:
    """The solution without the statement at its top."""
    tree = ast.parse(solution)
    start = tree.body[0].end_lineno if ast.get_docstring(tree) else 0
    return "".join(solution.splitlines(keepends=True)[start:]).strip()
