# yaml-language-server: $schema=../study.schema.json
# Extraction from noise coloured like the source, over the order of the fit and the length.
# Our design: it stands in for a part of the extraction paper that we lack.
experiments:
  coloured_scores:
    kind: extraction
    system: {kind: lorenz}
    mixture: {noise: coloured, ratio_db: 2, degrees: 30}
    score_angles: {whiten: false}
    only_angles: true
    sweep: &grid
      mixture.order: [1, 2, 5, 10, 20, 50]
      duration: [10, 20, 40]  # 500 to 2,000 samples
      seed: {from: 0, to: 19}

  coloured_neighbours:
    kind: extraction
    system: {kind: lorenz}
    mixture: {noise: coloured, ratio_db: 2, degrees: 30}
    extract: {test: false}
    sweep: *grid
