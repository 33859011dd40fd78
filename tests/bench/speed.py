"""Speed

Median CPU time on one core, with the rivals taking turns. Extraction goes from bytes to records on
the pages not learnt from, against libraries with code written for the site, which must give the
true records. Learning includes parsing and labelling, against AutoScraper given the same pages and
values.
"""

import json
import subprocess
import sys
from pathlib import Path
from statistics import median

import click

from studio.engine import Page
from tests.bench.support.measures import compare_records
from tests.bench.support.report import milliseconds, table, times
from tests.bench.support.selectors import RIVALS
from tests.bench.support.timing import one_core, race, timed
from tests.bench.support.trial import learn_from

EXTRACTION_ROUNDS = 15
LEARNING_ROUNDS = 3
LEARNING_SET = "book-christianbook"
# AutoScraper needs an older beautifulsoup4 than the studio's, so it has an environment of its own.
AUTOSCRAPER = ("autoscraper==1.1.14", "beautifulsoup4==4.12.3")
AUTOSCRAPER_HOME = Path(sys.prefix, "autoscraper")


def run(corpus):
    names = dict.fromkeys(name for name, _, _ in RIVALS)
    trials = {name: corpus.trial(each) for name in names if (each := corpus.named(name))}
    trials = {name: trial for name, trial in trials.items() if trial.extractor}
    if missing := [name for name in names if name not in trials]:
        yield f"Not measured, for want of the set or its extractor: {', '.join(missing)}."
    if trials:
        yield table(
            [
                "extracting a page of",
                "rival",
                "studio",
                "rival",
                "studio's speed",
                "studio's record F1",
            ],
            (
                [name, rival, *_extraction(name, trials[name], read)]
                for name, rival, read in RIVALS
                if name in trials
            ),
        )
    if trial := trials.get(LEARNING_SET):
        yield table(
            [
                f"learning {len(trial.learning)} pages of",
                "studio",
                "AutoScraper 1.1.14",
                "studio's speed",
                "fields with an AutoScraper rule",
            ],
            [[LEARNING_SET, *_learning(trial, corpus.learner)]],
        )


def _extraction(name, trial, read):
    pages = [example.raw for example in trial.unseen]

    def studio():
        return [trial.extractor.extract(raw).records for raw in pages]

    def rival():
        return [read(raw) for raw in pages]

    if (tally := compare_records(rival(), trial.truth, trial.fields)).f1 < 1:
        raise click.ClickException(f"The selectors for {name} miss true records: {tally}.")
    ours, theirs = (s / len(pages) for s in race(studio, rival, rounds=EXTRACTION_ROUNDS))
    return milliseconds(ours), milliseconds(theirs), times(theirs / ours), trial.record_f1


def _learning(trial, learner):
    python = AUTOSCRAPER_HOME / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", AUTOSCRAPER_HOME], check=True)
    subprocess.run(
        [python, "-m", "pip", "install", "-q", *AUTOSCRAPER], check=True, stdout=sys.stderr
    )
    # -I keeps the script's neighbours from hiding modules of the standard library.
    command = [python, "-I", Path(__file__).parent / "support" / "autoscraper_run.py"]
    pages = json.dumps([(Page(e.raw).source, e.records[0]) for e in trial.learning])
    ours, theirs = [], []
    with one_core():
        for _ in range(LEARNING_ROUNDS):
            ours.append(timed(lambda: learn_from(trial.learning, learner))[1])
            result = json.loads(subprocess.check_output(command, input=pages, text=True))
            theirs.append(result["seconds"])
    ours, theirs = median(ours), median(theirs)
    ruled = f"{len(result['fields'])} of {len(trial.fields)}"
    return milliseconds(ours), milliseconds(theirs), times(theirs / ours), ruled
