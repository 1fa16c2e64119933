"""Find the comments in libcst nodes, so that those of removed code can stay."""

from __future__ import annotations

import libcst as cst


def comments_in(*nodes: cst.CSTNode) -> list[cst.Comment]:
    finder = _CommentFinder()
    for node in nodes:
        node.visit(finder)
    return finder.comments


def comment_texts(node: cst.CSTNode) -> set[str]:
    return {comment.value for comment in comments_in(node)}


class _CommentFinder(cst.CSTVisitor):
    def __init__(self) -> None:
        self.comments: list[cst.Comment] = []

    def visit_Comment(self, node: cst.Comment) -> None:
        self.comments.append(node)
