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

  # Real sensors, with another source. `direction_sir` judges the weights alone.
  by_dirt:
    <<: &real
      kind: extraction
      system: {kind: rossler, a: 0.3, b: 0.4, c: 4.5}
      interval: 0.25
      duration: 1000
      mixture: {noise: coloured, channels: 4, noises: 2, sensor_noise: 0.05}
      extract: {test: false}
    sweep:
      dirt:
        labels: [none, drift, spikes, bursts]
        mixture.drift: [0.001, 3, 0, 0]  # a trace, so that there is a direction_sir
        mixture.spikes: [0, 0, 12, 0]
        mixture.bursts: [0, 0, 0, 0.1]
      approach:
        labels: [neighbours, ICA, AMUSE]
        baseline: [null, ica, amuse]
      seed: &fresh {from: 100, to: 107}

  by_delay:
    <<: *real
    mixture: {noise: coloured, channels: 4, noises: 2}
    sweep:
      paths:
        labels: [delays, low-pass filters]
        mixture.delay: [4, 0]
        mixture.smoothing: [0, 0.8]
      approach:
        labels: [taps, one tap, ICA, AMUSE]
        baseline: [null, null, ica, amuse]
        extract.taps: [auto, 1, 1, 1]
      seed: *fresh

  underdetermined_rossler:
    <<: *real
    system: {kind: rossler}
    duration: 2500
    mixture: {noise: surrogate, noises: 2, ratio_db: 5}
    sweep:
      extract.denoise: [false, true]
      seed: *fresh
