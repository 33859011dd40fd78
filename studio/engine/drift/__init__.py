"""Noticing that a site has changed: a batch's profile, compared with an extractor's baseline.

profile = Profile(field.name for field in extractor.fields)
for page in pages:
    profile.add(page.name, extractor.extract(page))
compare(extractor.baseline, profile).findings
"""

from studio.engine.drift.comparison import compare
from studio.engine.drift.findings import DriftReport, Finding, Kind
from studio.engine.drift.normality import normal
from studio.engine.extract import Baseline, Profile, sampled

__all__ = ["Baseline", "DriftReport", "Finding", "Kind", "Profile", "compare", "normal", "sampled"]
