"""What counts as normal, from pages that are known to be right."""

from collections.abc import Iterable

from studio.engine.extract import Baseline, Profile


def normal(right: Iterable[Baseline], others: Iterable[Baseline]) -> Profile:
    """Each argument has a snapshot for each page. `others` came with the pages that are `right`.

    Nothing that the others gave is kept, only the number of those that are whole but doubted.
    Without it, a site on which one page in five raises a doubt would drift in every batch.
    """
    profile = Profile()
    for page in right:
        profile.merge(page)
    always = [name for name, rate in profile.snapshot().fill_rates.items() if rate == 1]
    whole = (page for page in others if all(page.fill_rates[name] == 1 for name in always))
    profile.merge(Baseline(partial=sum(page.partial for page in whole)))
    return profile
