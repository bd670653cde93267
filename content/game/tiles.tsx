<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="tiles" tilewidth="16" tileheight="16" tilecount="15" columns="15">
 <image source="tiles.png" width="240" height="16"/>
 <tile id="0" type="cobbles"/>
 <tile id="1" type="path"/>
 <tile id="2" type="boards"/>
 <tile id="3" type="grave_earth"/>
 <tile id="4" type="soil"/>
 <tile id="5" type="water"/>
 <tile id="6" type="flagstones"/>
 <tile id="7" type="carpet"/>
 <tile id="8" type="plaster"/>
 <tile id="9" type="masonry"/>
 <tile id="10" type="tomb_wall"/>
 <tile id="11" type="fence"/>
 <tile id="12" type="clay_roof"/>
 <tile id="13" type="slate_roof"/>
 <tile id="14" type="thatch"/>
</tileset>
