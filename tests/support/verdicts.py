"""Hold findings against what every plan of a case really imports.

A case has `modules` (source file -> import name), `wheels` and `plans`, as tests/conformance/README.md describes.
"""

_OMISSIONS = ("unshipped-portion", "empty-wheel")


def holder(case, path):
    return max(
        (folder for folder in case["distributions"] if f"{path}/".startswith(f"{folder}/")), key=len, default=None
    )


def mismatches(case, findings):
    """Each way in which the findings depart from the definition of a finding."""
    if case.get("by_accident"):  # nothing installs these together, so a warning is all that is due
        if not findings or any(finding.severity == "error" for finding in findings):
            yield f"a name in common takes a warning and no error, not {findings}"
        return
    modules = [(holder(case, path), name, path) for path, name in case["modules"].items()]
    shipped = [module for module in modules if _is_shipped(case, *module[:2])]
    failing = {module: _failing_plans(case, *module) for module in modules}
    omitting = {holder(case, finding.path) for finding in findings if finding.rule in _OMISSIONS}
    for owner, name, _ in set(modules) - set(shipped):
        if owner not in omitting:
            yield f"{name} of {owner} is left out of the wheel, and nothing says so"
    for module in shipped:
        yield from (f"{module[1]} of {module[0]}: {fault}" for fault in _faults(case, findings, module, failing))
    if len(shipped) == len(modules) and not any(_is_uniform(plan) for plans in failing.values() for plan in plans):
        yield from (f"no uniform plan fails, yet: {finding}" for finding in findings if finding.severity == "error")


def _is_shipped(case, owner, name):
    stem = name.replace(".", "/")
    return not {f"{stem}.py", f"{stem}/__init__.py"}.isdisjoint(case["wheels"][owner]["files"])


def _steps(install):
    return tuple(map(tuple, install))


def _is_uniform(plan):
    return len({mode for mode, _ in plan}) == 1


def _failing_plans(case, owner, name, path):
    plans = (plan for plan in case["plans"] if plan["imports"][name] != path)
    return {_steps(plan["install"]) for plan in plans if any(folder == owner for _, folder in plan["install"])}


def _faults(case, findings, module, failing):
    owner, name, _ = module
    below = [plans for (other, inner, _), plans in failing.items() if other == owner and inner.startswith(f"{name}.")]
    true_under = {"skipped": failing[module], "hidden": failing[module].intersection(*below)}
    claims = [
        (finding, harm, claim)
        for finding in findings
        for harm in true_under
        for claim in getattr(finding, harm)
        if claim.distribution == owner
        and (name == claim.module or (harm == "hidden" and name.startswith(f"{claim.module}.")))
    ]
    for finding, harm, claim in claims:
        if true_under[harm].isdisjoint(_recorded_as(case, _steps(claim.install))):
            yield f"it is not {harm} under the witness {claim.install}"
        if finding.path not in case["files"] or holder(case, finding.path) not in {
            None,
            *dict(map(reversed, claim.install)),
        }:
            yield f"{finding.path} is blamed, which is no file of the witness {claim.install}"
    if failing[module] and not claims:
        yield f"it is not reported, but fails under {min(failing[module], key=len)}"
    elif any(map(_is_uniform, failing[module])) and not any(
        finding.severity == "error" and _is_uniform(claim.install) for finding, _, claim in claims
    ):
        yield f"it needs an error with a uniform witness, such as {min(filter(_is_uniform, failing[module]), key=len)}"


def _recorded_as(case, witness):
    """A plan is recorded with its editables first, and in several orders only where order can matter."""
    alike = [steps for plan in case["plans"] if sorted(steps := _steps(plan["install"])) == sorted(witness)]
    varying = {step for steps in alike for step, first in zip(steps, alike[0], strict=True) if step != first}
    order = [step for step in witness if step in varying]
    return [steps for steps in alike if [step for step in steps if step in varying] == order]
