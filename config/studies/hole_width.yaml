# yaml-language-server: $schema=../study.schema.json
# The width of the local system's ICA vectors against the diffusion. Theory gives a ∝ D^(−1/2).
experiments:
  hole_width:
    kind: decomposition
    system: {kind: local_cgl}
    duration: 20000
    sweep:
      system.diffusion: [1.25e-5, 2.5e-5, 5e-5, 1e-4, 2e-4]
      seed: [0, 1]
    plot: [sech_rate, hole_rate, sech_r2]
    claims:
      scaling:
        claim: The vectors' width scales as the square root of D.
        expected: -0.5
        of: sech_rate
        against: diffusion
        low: -0.575
        high: -0.425
      like_holes:
        claim: The vectors are about as wide as the holes.
        expected: roughly the same
        of: sech_rate
        over: hole_rate
        low: 0.5
        high: 2
