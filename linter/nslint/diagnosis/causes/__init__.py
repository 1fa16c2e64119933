"""Why a module is not found. Each module here knows one family of causes; the first that fits is the answer."""

from __future__ import annotations

from nslint.diagnosis.causes import damage, hidden_module, not_on_path, projects, unmet_requirements, wrong_name
from nslint.diagnosis.causes.question import ImportQuestion
from nslint.model.diagnoses import ImportCause

# What the files prove comes first, and what is only likely last.
_PROVEN = (
    hidden_module.hidden,
    damage.built_for_another_python,
    damage.deleted,
    damage.deleted_from_conda,
    damage.moved_editable,
    projects.shipped_by_a_member,
    projects.left_out_of_the_wheel,
    projects.in_a_project_that_is_never_installed,
)
_LIKELY = (
    wrong_name.absent_from_this_python,
    wrong_name.removed_from_setuptools,
    hidden_module.parent_is_the_wrong_one,
    wrong_name.below_a_single_file,
    wrong_name.distribution_name,
    unmet_requirements.required_but_not_installed,
    not_on_path.in_another_environment,
    not_on_path.in_a_folder_that_is_not_searched,
    wrong_name.well_known,
    wrong_name.misspelt,
    damage.any_moved_editable,
)


def proven_cause(question: ImportQuestion) -> ImportCause | None:
    return next(filter(None, (find(question) for find in _PROVEN)), None)


def _damage_to_parent(question: ImportQuestion) -> ImportCause | None:
    """Return the damage to the package above. Where an extension module is gone, its stubs' folder imports."""
    *found, _ = question.steps
    if not found or found[-1].result != "namespace":
        return None
    parent = question._replace(module=found[-1].name)
    return damage.built_for_another_python(parent) or damage.deleted(parent)


def cause_of_absence(question: ImportQuestion) -> ImportCause:
    likely = filter(None, (find(question) for find in _LIKELY))
    return proven_cause(question) or _damage_to_parent(question) or next(likely, None) or wrong_name.not_found(question)
