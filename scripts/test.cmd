@echo off
rem Sets up what is missing and runs the tests on every core. Arguments go to pytest.
setlocal
call "%~dp0setup.cmd" dev
if errorlevel 1 exit /b 1
cd /d "%~dp0.."
.venv\Scripts\python.exe -m pytest -n logical --dist worksteal %*
exit /b %errorlevel%
