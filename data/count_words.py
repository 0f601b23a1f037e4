"""Rebuilds the list of ordinary words that masking keeps, most common first.

python data/count_words.py REPORTS.jsonl.gz... > classifiers/text/words.txt
"""

import gzip
import json
import re
import sys
from collections import Counter, defaultdict

# A word that several projects use is nobody's secret.
LEAST_REPORTS, LEAST_TRACKERS = 3, 2
NAME_REPORTS = 25  # a product's name may be known to one tracker only
TERM_TRACKERS = 4  # for terms with a digit, such as "utf8"
WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
TERM = re.compile(r"[a-z]{1,8}\d{1,3}[a-z]{0,3}")
TOKEN = re.compile(r"[A-Za-z0-9]+")

reports: Counter[str] = Counter()
trackers: defaultdict[str, set[str]] = defaultdict(set)
for path in sys.argv[1:]:
    with (gzip.open if path.endswith(".gz") else open)(path, "rt", encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            tokens = set(TOKEN.findall(f"{record['title']} {(record['body'] or '')[:6000]}"))
            words = {w.lower() for token in tokens if token.isalpha() for w in WORD.findall(token)}
            words.update(filter(TERM.fullmatch, map(str.lower, tokens)))
            reports.update(words)
            for word in words:
                trackers[word].add(record.get("repo") or path)

for word, count in sorted(reports.items(), key=lambda item: (-item[1], item[0])):
    spread = len(trackers[word])
    if word.isalpha():
        ordinary = count >= NAME_REPORTS or (count >= LEAST_REPORTS and spread >= LEAST_TRACKERS)
    else:
        ordinary = count >= NAME_REPORTS and spread >= TERM_TRACKERS and "123" not in word
    if ordinary and len(word) <= 20:
        print(word)
