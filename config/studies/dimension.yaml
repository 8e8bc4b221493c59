# yaml-language-server: $schema=../study.schema.json
# The local system's dimension against its length 1/√D, beside the numbers of holes and of components.
experiments:
  dimension:
    kind: decomposition
    system: {kind: local_cgl, boundary: periodic}
    duration: 10000
    observe: {region: [0, 1]}
    ica: {tol: 1e-3}
    lyapunov: {duration: 1500}
    skip: [whiten]
    sweep:
      length:
        labels: [100, 141, 200, 283]
        system.diffusion: [1e-4, 5e-5, 2.5e-5, 1.25e-5]
        system.points: &points [90, 128, 180, 256]  # as many on each unit of length
        observe.points: *points
        lyapunov.count: [45, 64, 90, 128]
    plot: [kaplan_yorke, entropy, largest_exponent, hole_count, components, pca_dimension]
    figure: {labels: {length: 'length $1/\sqrt{D}$'}}
    claims:
      extensive:
        claim: The dimension grows in proportion to the length.
        expected: 1
        of: kaplan_yorke
        against: length
        low: 0.85
        high: 1.15
      holes:
        claim: Each hole stands for one or two dimensions.
        expected: 1 to 2
        of: kaplan_yorke
        over: hole_count
        low: 1
        high: 2
      components:
        claim: There is an ICA component for each dimension.
        expected: 1
        of: components
        over: kaplan_yorke
        low: 0.85
        high: 1.15
