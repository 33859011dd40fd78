"""The learners of the two papers, `trinity` and `pairwise`, with their template of tokens."""

from studio.engine.papers.options import Options
from studio.engine.papers.pairwise import learn_pairwise
from studio.engine.papers.template import TokenTemplate
from studio.engine.papers.tokens import Tokenisation
from studio.engine.papers.trinity import learn_trinity

__all__ = ["Options", "TokenTemplate", "Tokenisation", "learn_pairwise", "learn_trinity"]
