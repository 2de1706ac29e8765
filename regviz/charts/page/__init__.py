"""A sweep or lessons as one HTML file. Every frame is solved and painted here, and the browser only shows them.

`step_controls` chooses a step's controls and their scenes, `layouts` draws each scene, and `film` packs the frames.
The browser's scripts are `resources/page/*.js`.
"""
