---
glances_packages:
  - glances==4.5.8
  - defusedxml==0.7.1
  - jinja2==3.1.6
  - markupsafe==3.0.4
  - packaging==26.4
  - psutil==7.2.2
  - shtab==1.14.2
