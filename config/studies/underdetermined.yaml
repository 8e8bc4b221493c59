# yaml-language-server: $schema=../study.schema.json
# Two sensors and more sources: how far each method falls short of the best linear output.
# Our design: it stands in for a part of the extraction paper that we lack.
experiments:
  underdetermined:
    kind: extraction
    system: {kind: lorenz}
    duration: 40
    mixture: {noises: 2}
    extract: {test: false}
    sweep:
      mixture.ratio_db: [0, 5, 10, 15, 20]
      approach:
        labels: [neighbours, "entropy, ε = 0.3", "entropy, ε = 0.6", "longest line, ε = 0.3", kurtosis]
        extract.method: [neighbours, search, search, search, search]
        extract.score: [entropy, entropy, entropy, longest_line, kurtosis]
        extract.threshold: [null, 0.3, 0.6, 0.3, null]
      seed: {from: 0, to: 19}
