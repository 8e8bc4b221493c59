# yaml-language-server: $schema=study.schema.json
# Both papers at their real sizes, with their own methods. docs/papers.md lists what they omit.
experiments:
  lcgl:
    kind: decomposition
    system: {kind: local_cgl}
    duration: 20000
    keep_field: true
    ica: {solver: natural_gradient, learning_rate: 0.1, steps: 5000}

  ncgl:
    kind: decomposition
    system: {kind: nonlocal_cgl}
    duration: 20000
    keep_field: true
    ica: {solver: natural_gradient, learning_rate: 0.1, steps: 5000}
    statistics: {tail_range: [0.2, 2]}

  # Whether the verdicts hold for other seeds. L-BFGS reaches the same optimum much sooner.
  lcgl_seeds: &seeds
    kind: decomposition
    system: {kind: local_cgl}
    duration: 20000
    ica: {tol: 1e-4}
    skip: [whiten, plot, report]
    sweep: {seed: [1, 2, 3]}

  ncgl_seeds:
    <<: *seeds
    system: {kind: nonlocal_cgl}
    statistics: {tail_range: [0.2, 2]}

  scenarios:
    kind: extraction
    mixture: {degrees: 30}
    extract: {method: search, score: entropy, whiten: false, test: false}
    score_angles: {whiten: false}
    sweep:
      chaos:
        labels: [lorenz, rossler, logistic]
        system.kind: [lorenz, rossler, logistic]
        duration: [20, 200, 1000]  # 1,000 samples each
      scenario:
        labels: [gaussian_10, gaussian_2, uniform_2, coloured_2]
        mixture.noise: [gaussian, gaussian, uniform, coloured]
        mixture.ratio_db: [10, 2, 2, 2]
        extract.min_line: [2, 2, 3, 2]
        score_angles.min_line: [2, 2, 3, 2]
      seed: {from: 0, to: 49}

papers:
  local_cgl: lcgl
  nonlocal_cgl: ncgl
  scenarios: scenarios
  local_seeds: lcgl_seeds
  nonlocal_seeds: ncgl_seeds
