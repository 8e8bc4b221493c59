# yaml-language-server: $schema=study.schema.json
# Both papers and each kind of experiment, in about a minute.
# The sizes are too small to settle all of the papers' claims.
results: results/quick
experiments:
  lcgl:
    kind: decomposition
    system: {kind: local_cgl}
    duration: 4000
    observe: {region: [0.4375, 0.5625], points: 64}
    keep_field: true
    ica: {solver: natural_gradient, learning_rate: 0.2, steps: 1500}

  ncgl:
    kind: decomposition
    system: {kind: nonlocal_cgl, points: 256}
    duration: 20000  # gaps last long, so ICA needs a long record
    observe: {points: 64}
    keep_field: true
    ica: {tol: 1e-4}
    statistics: {tail_range: [0.2, 2], spectrum_range: [2, 10]}

  scenarios:
    kind: extraction
    mixture: {degrees: 30}
    extract: {method: search, score: entropy, whiten: false, test: false, angles: 60}
    score_angles: {whiten: false, angles: 60}
    sweep:
      chaos:
        labels: [lorenz, rossler, logistic]
        system.kind: [lorenz, rossler, logistic]
        duration: [20, 200, 1000]
      scenario:
        labels: [gaussian_10, gaussian_2, uniform_2, coloured_2]
        mixture.noise: [gaussian, gaussian, uniform, coloured]
        mixture.ratio_db: [10, 2, 2, 2]
      seed: [0, 1]

  checked:
    kind: decomposition
    system: {kind: kuramoto_sivashinsky, length: 60, points: 64}
    duration: 2000
    observe: {points: 8}
    stability: {runs: 2, nulls: 1}
    controls: true
    sweep:
      seed: [0, 1]
    claims:
      more_independent:
        {claim: ICA removes dependence that PCA leaves., of: control_information, where: {control: ica}, low: 0.01}

  side_by_side:
    kind: extraction
    system: {kind: henon}
    duration: 600
    mixture: {noise: surrogate}
    sweep:
      baseline: [null, amuse]

  turbulence:
    kind: simulation
    system: {kind: local_cgl}
    duration: 500
    sweep:
      system.c2: [-1.1, -1.5]

  route_to_chaos:
    kind: recurrence
    system: {kind: logistic}
    duration: 500
    rqa: {embedding: 1, threshold: 0.01}
    sweep:
      system.r: {from: 3.5, to: 4, count: 51}

papers: {local_cgl: lcgl, nonlocal_cgl: ncgl, scenarios: scenarios}
