"""Internal. The table file, geometry, rulesets and findings. Pure: no pictures, no web, no clock."""
