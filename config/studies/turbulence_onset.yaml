# yaml-language-server: $schema=../study.schema.json
# Where the local system passes from phase turbulence to defect turbulence, from two kinds of start.
# The uniform oscillation is unstable beyond the Benjamin–Feir line, c1·c2 = −1.
experiments:
  turbulence_onset:
    kind: simulation
    system: {kind: local_cgl, diffusion: 1e-5, boundary: periodic}
    transient: 5000
    duration: 1000
    sweep:
      system.c2: {from: -0.4, to: -2, step: 0.1}
      system.c1: [1, 2]
      system.start: [rest, uniform]
      seed: [0, 1, 2]
    plot: [defect_rate, field_min]
