# yaml-language-server: $schema=../study.schema.json
# The ICA paper in a plane: frozen spirals, and defect turbulence.
experiments:
  plane:
    kind: decomposition
    system: {kind: local_cgl, dimensions: 2, boundary: periodic}
    duration: 1200
    observe: {region: [0.453125, 0.546875], points: 12}  # 24 × 24 cells
    ica: {tol: 1e-4}
    controls: true
    sweep:
      regime:
        labels: [spirals, defects]
        system.c1: [0, 1]
        system.c2: [-1.0, -1.5]
        # Spirals hardly move, so their samples come from many places rather than many times.
        interval: [100, 2]
        observe.pool: [64, 10]
    plot: [defect_density, sech_rate, hole_rate, sech_r2, whitening_sech_r2, elongation, whitening_elongation, control_information]
    claims:
      humps: &humps
        claim: In defect turbulence, ICA finds round 1/cosh humps.
        expected: as on a line
        of: sech_r2
        where: {regime: defects}
        low: 0.9
      spiral_humps: {<<: *humps, claim: So it does among spirals., where: {regime: spirals}}
      like_holes:
        claim: The humps are about as wide as the defects' cores.
        expected: roughly the same
        of: sech_rate
        over: hole_rate
        where: {regime: defects}
        low: 0.5
        high: 2
      beyond_whitening:
        claim: Whitening alone does not find them.
        of: whitening_sech_r2
        where: {regime: defects}
        high: 0.9
      independent:
        claim: ICA removes dependence that PCA leaves.
        of: control_information
        where: {control: ica}
        take: min
        low: 0.1

  turbulence:
    kind: simulation
    system: {kind: local_cgl, dimensions: 2, boundary: periodic}
    duration: 60
