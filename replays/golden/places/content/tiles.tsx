<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="tiles" tilewidth="16" tileheight="16" tilecount="11" columns="11">
 <image source="tiles.png" width="176" height="16"/>
</tileset>
