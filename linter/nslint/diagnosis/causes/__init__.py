"""Why a module is not found. Each module here knows one family of causes; the first that fits is the answer."""

from __future__ import annotations

from nslint.diagnosis.causes import damage, elsewhere, hiding, naming, projects, requiring
from nslint.diagnosis.causes.question import Question
from nslint.model.diagnoses import ImportCause

# What the files prove comes first, and what is only likely last.
_PROVEN = (
    hiding.hidden,
    damage.built_for_another_python,
    damage.deleted,
    damage.moved_editable,
    projects.shipped_by_a_member,
    projects.left_out_of_the_wheel,
)
_LIKELY = (
    naming.absent_from_this_python,
    naming.removed_from_setuptools,
    hiding.parent_is_the_wrong_one,
    naming.below_a_single_file,
    naming.distribution_name,
    requiring.required_but_not_installed,
    elsewhere.in_another_environment,
    elsewhere.in_a_folder_that_is_not_searched,
    naming.well_known,
    naming.misspelt,
    damage.any_moved_editable,
)


def proven_cause(question: Question) -> ImportCause | None:
    return next(filter(None, (find(question) for find in _PROVEN)), None)


def _damage_to_parent(question: Question) -> ImportCause | None:
    """Where an extension module is gone, its folder of stubs imports in its place, with nothing in it."""
    *found, _ = question.steps
    if not found or found[-1].result != "namespace":
        return None
    parent = question._replace(module=found[-1].name)
    return damage.built_for_another_python(parent) or damage.deleted(parent)


def cause_of_absence(question: Question) -> ImportCause:
    likely = filter(None, (find(question) for find in _LIKELY))
    return proven_cause(question) or _damage_to_parent(question) or next(likely, None) or naming.not_found(question)
