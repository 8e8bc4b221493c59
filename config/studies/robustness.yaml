# yaml-language-server: $schema=../study.schema.json
# The ICA paper reports the same results for other data, a random first W, periodic ends and 2,048 points.
experiments:
  robust_local:
    kind: decomposition
    system: {kind: local_cgl}
    duration: 20000
    ica: {tol: 1e-4}
    sweep:
      variant:
        labels: &variants [as published, random start, periodic, doubled]
        ica.initial: &starts [identity, random, identity, identity]
        system.boundary: [neumann, neumann, periodic, neumann]
        system.points: &points [1024, 1024, 1024, 2048]
      seed: [1, 2, 3]
    plot: [sech_rate, sech_r2, ordered_share, upright_share]
    claims:
      humps:
        {claim: Every variant gives 1/cosh humps., expected: the same, of: sech_r2, take: min, low: 0.95}
      widest: &width
        claim: Every variant gives the same width.
        expected: 141
        of: sech_rate
        take: min
        low: 119.85
        high: 162.15
      narrowest: {<<: *width, take: max}
      random_order:
        claim: A random start gives a random order.
        expected: random
        of: ordered_share
        where: {variant: random start}
        high: 0.2
      random_signs:
        claim: A random start gives random orientations.
        expected: 0.5
        of: upright_share
        where: {variant: random start}
        low: 0.35
        high: 0.65

  robust_nonlocal:
    kind: decomposition
    system: {kind: nonlocal_cgl}
    duration: 20000
    ica: {tol: 1e-4}
    sweep:
      variant:
        labels: *variants
        ica.initial: *starts
        system.boundary: [open, open, periodic, open]
        system.points: *points
      seed: [1, 2, 3]
    plot: [gapped_share, field_spectrum_slope, basis_spectrum_slope, laminar_exponent]
    claims:
      gaps:
        {claim: Every variant gives gaps., expected: the same, of: gapped_share, take: min, low: 0.8}
      steepest: &spectrum
        claim: Every variant gives the same spectrum.
        expected: -1.6
        of: field_spectrum_slope
        take: min
        low: -1.84
        high: -1.36
      flattest: {<<: *spectrum, take: max}
