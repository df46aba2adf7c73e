"""The Explore page's figures. A point that can be clicked carries its meaning in `customdata`."""
