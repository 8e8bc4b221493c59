# yaml-language-server: $schema=../study.schema.json
# Maps of the success rate over the recurrence plot's parameters, with Gaussian noise at 2 dB.
# Our design: it stands in for a part of the extraction paper that we lack.
experiments:
  threshold_and_embedding:
    <<: &scenario
      kind: extraction
      system: {kind: lorenz}
      duration: 20
      mixture: {ratio_db: 2, degrees: 30}
      score_angles: {whiten: false, angles: 90}
      only_angles: true
    sweep:
      score_angles.threshold: [0.02, 0.05, 0.1, 0.2, 0.5, 1, 2]
      score_angles.embedding: [1, 2, 3, 5, 8]
      seed: &seeds {from: 0, to: 19}

  delay_and_shortest_line:
    <<: *scenario
    sweep:
      score_angles.delay: [1, 2, 4, 8, 16, 32]
      score_angles.min_line: [1, 2, 4, 8, 16]
      seed: *seeds

  band_and_threshold:
    <<: *scenario
    sweep:
      score_angles.threshold: [0.05, 0.1, 0.2, 0.5, 1]
      score_angles.band: [[2, 5], [5, 10], [10, 20], [20, 40], [40, 60], [60, 100], [100, 200]]
      seed: *seeds
