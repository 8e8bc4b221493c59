# yaml-language-server: $schema=../study.schema.json
# Both extraction methods beside PCA, FastICA, our ICA and AMUSE, one factor at a time.
# The baselines cannot rank their components, so each is given its best one.
experiments:
  by_noise:
    <<: &usual
      kind: extraction
      system: {kind: lorenz}
      interval: 0.05
      duration: 100
      mixture: {noise: surrogate, channels: 3}
      extract: {test: false}
    sweep:
      mixture.noise: [gaussian, uniform, coloured, surrogate]
      approach: &methods
        labels: [neighbours, search, PCA, FastICA, ICA, AMUSE]
        baseline: [null, null, pca, fastica, ica, amuse]
        extract.method: [neighbours, search, neighbours, neighbours, neighbours, neighbours]
        extract.threshold: [null, 0.3, null, null, null, null]
      seed: &seeds {from: 0, to: 14}

  by_sensor_noise:
    <<: *usual
    sweep:
      mixture.sensor_noise: [0.003, 0.01, 0.03, 0.1, 0.3, 1]
      approach: *methods
      seed: *seeds

  by_channels:
    <<: *usual
    sweep:
      mixture.channels: [2, 4, 8]
      approach: *methods
      seed: *seeds

  by_length:
    <<: *usual
    sweep:
      duration: [12.5, 25, 50, 100, 200]  # 250 to 4,000 samples
      approach: *methods
      seed: *seeds
