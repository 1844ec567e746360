# The manual as a site, which `make docs` builds with Zensical.
site_name: benchtrial
docs_dir: build/manual
site_dir: build/site
use_directory_urls: false  # so that it opens from the disk too

theme:
  font: false  # the theme's own fonts come from another host
  features: [content.code.copy, navigation.footer, navigation.sections]

extra_css: [docs/site.css]

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: { permalink: true }

nav:
  - Start: README.md
  - Tutorials:
      - A method on many datasets: docs/tutorial-benchmark.md
      - A model on one table: docs/tutorial-table.md
      - Scores from elsewhere: docs/tutorial-scores.md
      - A time to an event: docs/tutorial-survival.md
      - Seeds and test items: docs/tutorial-runs-and-items.md
      - Coming from other tools: docs/habits.md
  - Guides:
      - Learners: docs/learners.md
      - One table: docs/one-table.md
      - Validation: docs/validation.md
      - Clinical questions: docs/clinical-questions.md
      - Censored outcomes: docs/survival.md
      - Reporting a prediction model: docs/prediction-papers.md
      - Models that travel: docs/models.md
      - Scores: docs/scores.md
      - Leaderboards: docs/leaderboards.md
      - Trials: docs/trials.md
      - The report: docs/report.md
      - Writing the paper: docs/paper.md
      - Sharing: docs/other-tools.md
      - Your files and your subjects: docs/safety.md
      - OpenML: docs/openml.md
      - Faults and clusters: docs/faults.md
  - Reference:
      - Commands: docs/commands.md
      - Python API: docs/api.md
      - Protocol: docs/protocol.md
      - Verdicts: docs/verdicts.md
      - Files: docs/files.md
      - Study directory: docs/study-directory.md
      - Architecture: docs/architecture.md
      - Upgrading: CHANGELOG.md
  - Evidence:
      - Error rates: docs/error-rates.md
      - Forest versus logistic: docs/forest-vs-logistic.md
      - Forest versus bagging: docs/forest-vs-bagging.md
      - Cox versus forest: docs/cox-vs-forest.md
      - Speed: docs/speed.md
