# An encounter: `estoc simulate examples/rosters/grimoire.yaml`
ruleset: grimoire
combatants:
  - name: Brokk
    side: heroes
    sheet: {race: nain, guerrier: 4, hp: 38, strength: 17, constitution: 16, armour: banded, shield: true,
            weapons: [battle_axe +1]}
    gauges: {hp: 31}
  - name: Ysolde
    side: heroes
    sheet: {mage: 4, hp: 16, dexterity: 16, constitution: 15, intelligence: 18, wisdom: 12,
            weapons: [quarterstaff], spells: [projectile_magique, flou]}
  - {stock: squelette, count: 5}
  - name: Rat géant
    count: 2
    sheet: {hit_dice: 1, armour_class: 7, size: small, attacks: [{name: Morsure, damage: 1d3}]}
