name: released
seed: 1805
seasons: { cycle: [summer, winter] }
network: { keyframeAfterQuiet: false }
terrain: { heightmap: hills.r16, size: [400, 400], height: [0, 60] }
tools:
  axe: { damageType: chop, amount: 10, range: 3 }
  rifle: { damageType: bullet.rifle, range: 100, depth: 0.1 }
resourceTypes:
  pine:
    meshes: [Pine]
    requires: { damageTypes: [chop, blast], message: Use an axe. }
    quality: { tall: 1.2 }
    rewards: { onHarvest: [{ item: twig }], onDestroy: [{ item: log, count: 3 }] }
  oak: { meshes: [Oak], uses: 2, actor: { maxLifetime: 1h, depletedLifetime: 1h } }
spawners:
  garden:
    instances:
      - { mesh: Pine, at: [-20, -20, 0], scale: 1.3, key: old-pine }
      - { mesh: Oak, at: [-30, -20, 0], yaw: 30 }
  heath:
    box: { min: [0, 0, 0], max: [100, 100, 60] }
    scatter: { meshes: [Pine, Fern], density: 0.05 }
  wood:
    box: { min: [0, 0, 0], max: [400, 400, 60] }
    scatter:
      meshes: { Pine: 3, Oak: 1 }
      count: 6000
      minSpacing: 1.2
      scale: [0.8, 1.4]
      clusters: { count: 30, radius: 40 }
      avoid: [{ circle: { center: [200, 200], radius: 30 } }]
      slope: [0, 20]
      height: [10, 55]
materials:
  brick: { mask: brick.png, maskTile: 1 }
walls:
  hut: { origin: [-22, -10, 0], grid: [16, 12], material: brick, openings: [{ at: [12, 0], size: [3, 8] }] }
  shed: { origin: [-50, -10, 0], grid: [6, 6], material: wood }
