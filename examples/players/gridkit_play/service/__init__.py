"""A web service that deals any installed game, checks every move, and keeps verified scores.

It uses only gridkit's public names. Its modules, from the outside in:

- `server`, `limits`, `api`, `seat_routes`, `game_routes` and `bodies` speak HTTP.
- `hall` pushes changes and takes the computer's turns, with `workers`.
- `referee` makes every change to a `match`, with `moves`, `rematches` and the `store`.
- `views`, `hints`, `trials` and `menu` say what a key is shown.

The page has no build step and no dependencies. `page/app.js` opens with a guide to its files.
"""
